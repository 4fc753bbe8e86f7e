<?xml version="1.0" encoding="UTF-8"?>
<solr>
  <!-- A folder of their own, so that an index may be called "logs" or "tmp". -->
  <str name="coreRootDirectory">indexes</str>
</solr>
