<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only fetches a Neo4j server for the tests. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>mynah</groupId>
  <artifactId>test-neo4j</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
