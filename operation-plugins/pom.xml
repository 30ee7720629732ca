<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../cnf</relativePath>
  </parent>

  <artifactId>tutti-plugins</artifactId>
  <packaging>pom</packaging>
  <description>Executors, which see the api alone.</description>

  <properties>
    <tutti.mayUse>dev.tutti.common.api</tutti.mayUse>
  </properties>

  <modules>
    <module>shell</module>
    <module>docker</module>
    <module>ansible</module>
  </modules>
</project>
