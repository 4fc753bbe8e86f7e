# See "Run in Docker" in docs/operator.md.
# Solr, ZooKeeper and Dask ask for no password here, so none of their ports is published.
name: pagesieve

x-pagesieve: &pagesieve
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped

x-solr: &solr
  image: solr:9.10.1
  restart: unless-stopped
  stop_grace_period: 2m

x-solr-health: &solr-health
  interval: 5s
  start_period: 2m

x-cloud-node: &cloud-node
  <<: *solr
  profiles: [cluster]
  depends_on: [zookeeper]
  # Passes once the node is live, so that a new collection gets a shard on each.
  healthcheck:
    <<: *solr-health
    test: [CMD, wget, -q, -O, /dev/null, "http://localhost:8983/solr/admin/info/health"]

services:
  solr:
    <<: *solr
    environment:
      SOLR_HEAP: ${SOLR_HEAP:-1g}
    volumes:
      - solr:/var/solr
      - ../solr_config:/solr_config:ro
    # Copied, because a mount inside Solr's home would leave the home to root, and Solr could create no index.
    command:
      - bash
      - -c
      - >-
        mkdir -p /var/solr/data/configsets &&
        cp -rT /solr_config /var/solr/data/configsets/pagesieve-2 &&
        exec solr-foreground --user-managed
    healthcheck:
      <<: *solr-health
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:8983/solr/admin/info/system"]

  web:
    <<: *pagesieve
    environment:
      PAGESIEVE_SOLR: http://solr:8983/solr
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - workspace:/workspace
    depends_on:
      solr: {condition: service_healthy}

  zookeeper:
    image: zookeeper:3.9
    profiles: [cluster]
    restart: unless-stopped
    environment:
      ZOO_4LW_COMMANDS_WHITELIST: mntr,conf,ruok
      ZOO_ADMINSERVER_ENABLED: "false"
    volumes:
      - zookeeper:/data
      - zookeeper-log:/datalog

  solr-1:
    <<: *cloud-node
    environment:
      SOLR_HEAP: ${SOLR_HEAP:-1g}
      SOLR_HOST: solr-1
      ZK_HOST: zookeeper:2181
    volumes:
      - solr-1:/var/solr

  solr-2:
    <<: *cloud-node
    environment:
      SOLR_HEAP: ${SOLR_HEAP:-1g}
      SOLR_HOST: solr-2
      ZK_HOST: zookeeper:2181
    volumes:
      - solr-2:/var/solr

  scheduler:
    <<: *pagesieve
    profiles: [cluster]
    command: [dask, scheduler, --no-dashboard]

  worker:
    <<: *pagesieve
    profiles: [cluster]
    # Counting words holds Python's lock, so more containers help and more threads do not.
    # Each encodes on one core.
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --no-dashboard]
    deploy:
      replicas: ${WORKERS:-2}
    depends_on: [scheduler]

  # With a workspace of its own, since crawl state and cached counts describe one Solr's index.
  cluster-web:
    <<: *pagesieve
    profiles: [cluster]
    environment:
      PAGESIEVE_SOLR: http://solr-1:8983/solr
    ports:
      - 127.0.0.1:8001:8000
    volumes:
      - cluster-workspace:/workspace
    depends_on:
      solr-1: {condition: service_healthy}
      solr-2: {condition: service_healthy}
      worker: {condition: service_started}

volumes:
  solr:
  workspace:
  zookeeper:
  zookeeper-log:
  solr-1:
  solr-2:
  cluster-workspace:
