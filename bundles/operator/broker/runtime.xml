<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the embedded broker's process. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>runtime</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <scope>runtime</scope>
    </dependencySet>
  </dependencySets>
</assembly>
