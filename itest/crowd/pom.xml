<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-itest</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tutti-itest-crowd</artifactId>
  <description>Many real agents in one JVM, for the benchmarks of whole fleets.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.gateway</groupId>
      <artifactId>tutti-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tutti.gateway</groupId>
      <artifactId>tutti-process</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-mqtt</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
