<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-gateway</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <!-- A plugin's group, since it may see the api alone. -->
  <groupId>dev.tutti.plugins</groupId>
  <artifactId>tutti-twins</artifactId>
  <description>Device twins, on KubeEdge's event bus. No gateway image has it.</description>

  <properties>
    <tutti.mayUse>dev.tutti.common.api</tutti.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.api</groupId>
      <artifactId>tutti-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.runtime</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
