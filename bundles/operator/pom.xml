<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../cnf</relativePath>
  </parent>

  <artifactId>tutti-operator</artifactId>
  <packaging>pom</packaging>
  <description>Runs on an operator's machine.</description>

  <properties>
    <tutti.mayUse>dev.tutti.common.*</tutti.mayUse>
  </properties>

  <modules>
    <module>client</module>
    <module>governance</module>
    <module>server</module>
    <module>broker</module>
    <module>devfleet</module>
    <module>cli</module>
  </modules>
</project>
