<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-operator</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.operator</groupId>
  <artifactId>tutti-broker</artifactId>
  <description>The embedded broker, and configuration for Mosquitto.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-protocol</artifactId>
    </dependency>
  </dependencies>
</project>
