<?xml version="1.0" encoding="UTF-8"?>
<!-- Moquette and what it needs for plain MQTT as one jar, so that the model names one artifact. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>moquette</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <useProjectArtifact>false</useProjectArtifact>
      <unpack>true</unpack>
      <includes>
        <include>io.moquette:moquette-broker</include>
        <include>io.netty:netty-buffer</include>
        <include>io.netty:netty-codec</include>
        <include>io.netty:netty-codec-mqtt</include>
        <include>io.netty:netty-common</include>
        <include>io.netty:netty-handler</include>
        <include>io.netty:netty-resolver</include>
        <include>io.netty:netty-transport</include>
        <include>org.slf4j:slf4j-api</include>
        <include>org.slf4j:slf4j-simple</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
