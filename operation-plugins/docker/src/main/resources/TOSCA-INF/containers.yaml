tosca_definitions_version: tosca_simple_yaml_1_3
description: Containers on Docker or Podman.

artifact_types:
  tutti.artifacts.Containers:
    derived_from: tutti.artifacts.Builtin
    description: The operations of a container, or of a Compose file.
  tutti.artifacts.ImageArchive:
    derived_from: tosca.artifacts.Deployment.Image
    description: What `docker save` writes. It is loaded for the node that has it.

data_types:
  tutti.datatypes.ContainerDuration:
    derived_from: string
    constraints:
      - pattern: '([0-9]+(\.[0-9]+)?(ms|s|m|h))+'
  tutti.datatypes.ContainerLimits:
    derived_from: tosca.datatypes.Root
    properties:
      memory:
        type: string
        required: false
        constraints:
          - pattern: '[0-9]+(\.[0-9]+)? ?([kKmMgG]i?)?[bB]?'
      cpus: {type: float, required: false, constraints: [greater_than: 0]}
      pids: {type: integer, required: false, constraints: [greater_than: 0]}
  tutti.datatypes.ContainerHealth:
    derived_from: tosca.datatypes.Root
    properties:
      test:
        type: list
        description: "[CMD, program, arguments...], [CMD-SHELL, line] or [NONE]."
        constraints:
          - min_length: 1
      interval: {type: tutti.datatypes.ContainerDuration, required: false}
      timeout: {type: tutti.datatypes.ContainerDuration, required: false}
      start_period: {type: tutti.datatypes.ContainerDuration, required: false}
      retries: {type: integer, required: false, constraints: [greater_than: 0]}

node_types:
  tutti.nodes.Container:
    derived_from: tosca.nodes.SoftwareComponent
    description: One container. Its properties are those of a service in a Compose file.
    properties:
      image:
        type: string
        constraints:
          - pattern: '[A-Za-z0-9\[][A-Za-z0-9._:/@\[\]-]*'
      credential: {type: tosca.datatypes.Credential, required: false}
      command: {type: list, required: false}
      environment: {type: map, required: false}
      user: {type: string, required: false}
      ports: {type: list, required: false}
      volumes: {type: list, required: false}
      devices: {type: list, entry_schema: string, required: false}
      networks:
        type: list
        required: false
        entry_schema:
          type: string
          constraints:
            - pattern: '[A-Za-z0-9][A-Za-z0-9_.-]*'
      limits: {type: tutti.datatypes.ContainerLimits, required: false}
      restart:
        type: string
        required: false
        constraints:
          - pattern: 'no|always|unless-stopped|on-failure(:[0-9]+)?'
      health: {type: tutti.datatypes.ContainerHealth, required: false}
      stop_timeout: {type: integer, required: false, constraints: [greater_or_equal: 0]}
    interfaces:
      Standard:
        operations:
          create:
            implementation: &container
              primary: {type: tutti.artifacts.Containers, file: container}
            inputs:
              image: &image {type: string, value: {get_property: [SELF, image]}}
              credential: &credential
                {type: tosca.datatypes.Credential, required: false, value: {get_property: [SELF, credential]}}
          start:
            implementation: *container
            inputs:
              image: *image
              credential: *credential
              command: {type: list, required: false, value: {get_property: [SELF, command]}}
              environment: &environment {type: map, required: false, value: {get_property: [SELF, environment]}}
              user: {type: string, required: false, value: {get_property: [SELF, user]}}
              ports: {type: list, required: false, value: {get_property: [SELF, ports]}}
              volumes: {type: list, required: false, value: {get_property: [SELF, volumes]}}
              devices: {type: list, required: false, value: {get_property: [SELF, devices]}}
              networks: {type: list, required: false, value: {get_property: [SELF, networks]}}
              limits: {type: tutti.datatypes.ContainerLimits, required: false, value: {get_property: [SELF, limits]}}
              restart: {type: string, required: false, value: {get_property: [SELF, restart]}}
              health: {type: tutti.datatypes.ContainerHealth, required: false, value: {get_property: [SELF, health]}}
              stop_timeout: {type: integer, required: false, value: {get_property: [SELF, stop_timeout]}}
          stop: {implementation: *container}
          delete: {implementation: *container}
      Health:
        type: tutti.interfaces.Health
        operations:
          check: {implementation: *container}

  tutti.nodes.Compose:
    derived_from: tosca.nodes.SoftwareComponent
    description: The services of its artifact `compose`.
    properties:
      environment:
        type: map
        required: false
        description: The variables that the file refers to.
      credentials:
        type: map
        entry_schema: tosca.datatypes.Credential
        required: false
        description: By registry.
    interfaces:
      Standard:
        operations:
          create: &project
            implementation: &compose
              primary: {type: tutti.artifacts.Containers, file: compose}
            inputs:
              file: &file {type: string, value: {get_artifact: [SELF, compose]}}
              environment: *environment
              credentials: {type: map, required: false, value: {get_property: [SELF, credentials]}}
          start: *project
          stop:
            implementation: *compose
            inputs: {file: *file, environment: *environment}
          delete: {implementation: *compose}
      Health:
        type: tutti.interfaces.Health
        operations:
          check: {implementation: *compose}
