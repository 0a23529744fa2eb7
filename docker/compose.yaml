name: graphtrust

services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes:
      - data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 3s
      retries: 40

  graphtrust:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cli]
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters}"
    volumes:
      - "${GRAPHTRUST_FILES:-.}:/files"
      - cache:/home/graphtrust/.cache

volumes:
  data:
  cache:
