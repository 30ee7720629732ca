<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-gateway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.gateway</groupId>
  <artifactId>tutti-console</artifactId>
  <description>What tutti-agent does beside running the agent. It has a JVM of its own.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-identity</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-terminal</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.settings</groupId>
      <artifactId>tutti-settings</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-mqtt</artifactId>
      <!-- The bundle embeds Paho. -->
      <exclusions>
        <exclusion>
          <groupId>org.eclipse.paho</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
