<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../cnf</relativePath>
  </parent>

  <artifactId>tutti-common</artifactId>
  <packaging>pom</packaging>
  <description>Used on gateways and by operators.</description>

  <modules>
    <module>api</module>
    <module>tosca</module>
    <module>planner</module>
    <module>storage</module>
    <module>identity</module>
    <module>settings</module>
    <module>protocol</module>
    <module>mqtt</module>
    <module>terminal</module>
  </modules>
</project>
