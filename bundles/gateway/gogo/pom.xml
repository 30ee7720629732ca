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

    <!-- The bundle embeds what it needs of these: see bnd.bnd. -->
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-terminal</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.runtime</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.command</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
