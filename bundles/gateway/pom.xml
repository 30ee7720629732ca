<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../cnf</relativePath>
  </parent>

  <artifactId>tutti-gateway</artifactId>
  <packaging>pom</packaging>
  <description>Runs inside the agent.</description>

  <properties>
    <tutti.mayUse>dev.tutti.common.*</tutti.mayUse>
  </properties>

  <modules>
    <module>agent</module>
    <module>process</module>
    <module>installer</module>
    <module>gogo</module>
    <module>console</module>
    <module>twins</module>
  </modules>
</project>
