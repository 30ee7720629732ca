<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-gateway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.gateway</groupId>
  <artifactId>tutti-installer</artifactId>
  <description>Installs, swaps and removes bundles while the agent runs.</description>

  <properties>
    <tutti.mayUse>dev.tutti.*</tutti.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.gateway</groupId>
      <artifactId>tutti-agent</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.launcher</groupId>
      <artifactId>tutti-launcher</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
