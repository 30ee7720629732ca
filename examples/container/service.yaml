tosca_definitions_version: tosca_simple_yaml_1_3
description: A web server in a container. See docs/containers.md.

topology_template:
  inputs:
    image: {type: string, default: "busybox:1.36"}
    port: {type: integer, default: 8080}

  node_templates:
    web:
      type: tutti.nodes.Container
      artifacts:
        page: index.html
      properties:
        image: {get_input: image}
        command: [httpd, -f, -v, -h, /www]
        ports:
          - concat: ["127.0.0.1:", {get_input: port}, ":80"]
        volumes:
          - ./index.html:/www/index.html:ro
        limits: {memory: 32m, cpus: 0.5}
        health:
          test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1/"]
          interval: 2s
        stop_timeout: 0                   # httpd ignores SIGTERM as a container's first process

  groups:
    gateway: {type: AgentGroupDefinition, members: [web]}

  outputs:
    url: {value: {concat: ["http://127.0.0.1:", {get_input: port}]}}
