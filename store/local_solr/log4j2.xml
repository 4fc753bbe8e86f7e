<?xml version="1.0" encoding="UTF-8"?>
<!-- Warnings and errors only, in at most three files of 5 MB. -->
<Configuration>
  <Appenders>
    <RollingFile name="file" fileName="logs/solr.log" filePattern="logs/solr.log.%i">
      <PatternLayout pattern="%d{yyyy-MM-dd HH:mm:ss} %-5p [%X{core}] %c{1} %maxLen{%m}{4096}%n%ex"/>
      <SizeBasedTriggeringPolicy size="5 MB"/>
      <DefaultRolloverStrategy max="2"/>
    </RollingFile>
  </Appenders>
  <Loggers>
    <Root level="warn">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
