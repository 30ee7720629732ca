<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-gateway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.gateway</groupId>
  <artifactId>tutti-gogo</artifactId>
  <description>Shell sessions, and the commands that show what the agent is doing.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.gateway</groupId>
      <artifactId>tutti-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
    </dependency>
  </dependencies>
</project>
