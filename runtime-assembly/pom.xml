<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../cnf</relativePath>
  </parent>

  <artifactId>tutti-runtime-assembly</artifactId>
  <packaging>pom</packaging>
  <description>Puts the bundles together into programs.</description>

  <properties>
    <tutti.mayUse>dev.tutti*</tutti.mayUse>
    <!-- Java's arguments, from within a program's folder in target. -->
    <tutti.linker>-XX:TieredStopAtLevel=1 -cp ../../../linker/target/linker.jar dev.tutti.linker.Linker</tutti.linker>
  </properties>

  <modules>
    <module>linker</module>
    <module>gateway</module>
    <module>operator</module>
  </modules>
</project>
