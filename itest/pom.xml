<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../cnf</relativePath>
  </parent>

  <artifactId>tutti-itest</artifactId>
  <packaging>pom</packaging>
  <description>Tests that need more than one bundle.</description>

  <properties>
    <tutti.mayUse>dev.tutti*</tutti.mayUse>
  </properties>

  <modules>
    <module>felix</module>
    <module>simulation</module>
    <module>fuzz</module>
    <module>crowd</module>
    <module>fleet</module>
  </modules>
</project>
