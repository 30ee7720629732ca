<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-operator</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.operator</groupId>
  <artifactId>tutti-cli</artifactId>
  <description>The tutti command: parsing and printing.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-devfleet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-server</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-mqtt</artifactId>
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
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>
