<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-plugins</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.plugins</groupId>
  <artifactId>tutti-docker</artifactId>
  <description>Runs containers on Docker or Podman.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.api</groupId>
      <artifactId>tutti-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
    </dependency>
  </dependencies>
</project>
