<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-runtime-assembly</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tutti-linker</artifactId>
  <description>Does at build time what the JVM would do at every start. It is not shipped.</description>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.10.1</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>linker</finalName>
  </build>
</project>
