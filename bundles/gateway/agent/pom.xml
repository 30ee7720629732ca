<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-gateway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.gateway</groupId>
  <artifactId>tutti-agent</artifactId>
  <description>Runs the subgraphs that are addressed to this gateway.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.api</groupId>
      <artifactId>tutti-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.model</groupId>
      <artifactId>tutti-planner</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.settings</groupId>
      <artifactId>tutti-settings</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
    </dependency>
  </dependencies>
</project>
