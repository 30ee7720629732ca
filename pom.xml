<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.tutti</groupId>
  <artifactId>tutti</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Lists the modules. The build is configured in cnf.</description>

  <modules>
    <module>cnf</module>
    <module>bundles/common</module>
    <module>bundles/gateway</module>
    <module>bundles/operator</module>
    <module>operation-plugins</module>
    <module>launcher</module>
    <module>runtime-assembly</module>
    <module>itest</module>
    <module>examples/temperature</module>
  </modules>
</project>
