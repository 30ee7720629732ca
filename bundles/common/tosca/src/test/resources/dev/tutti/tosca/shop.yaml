tosca_definitions_version: tosca_simple_yaml_1_3
description: A shop that uses most of the grammar.

dsl_definitions:
  small: &small {num_cpus: 1, mem_size: 1 GB}

node_types:
  App:
    derived_from: SoftwareComponent
    properties:
      port: {type: PortDef, default: 8080}
      labels: {type: map, entry_schema: string, default: {$tier: "007"}, constraints: [min_length: 1]}
    requirements:
      - host: {capability: Compute, node: DBMS, relationship: HostedOn}
      - database: {capability: Endpoint.Database, relationship: ConnectsTo, occurrences: [0, 1]}
    interfaces:
      Standard:
        inputs:
          mode: {type: string, default: never-used}
        start:
          implementation: {primary: runner, dependencies: [lib/common]}
          inputs:
            level: {type: integer, default: 2}

topology_template:
  inputs:
    name: {type: string}
  relationship_templates:
    link:
      type: ConnectsTo
      properties: {credential: {token: $ecret}}
      interfaces:
        Configure:
          add_source:
            implementation: grant.sh
            inputs: {from: {get_property: [SOURCE, port]}, to: {get_property: [TARGET, name]}}
  node_templates:
    server:
      type: tosca:Compute
      capabilities:
        host: {properties: {<<: *small, num_cpus: 2}}
        os: {properties: {distribution: debian, version: 12.10}}
    dbms:
      type: DBMS
      requirements: [host: server]
    db:
      type: Database
      properties: {name: {get_input: name}, port: 5432}
      requirements: [host: dbms]
      interfaces: {Standard: {create: db/create.sh}}
    app:
      type: App
      artifacts: {runner: ./bin/run.py}
      requirements:
        - host: dbms
        - database: {node: db, relationship: link}
        - dependency: server
        - dependency: db
      interfaces:
        Standard:
          inputs: {mode: fast}
          operations:
            start:
              implementation: {timeout: 30}
              outputs: {bound: [SELF, port]}
            create:
              implementation: create.sh
              inputs:
                own: {get_property: [SELF, port]}
                throughHost: {get_property: [HOST, os, distribution]}
                throughRequirement: {get_property: [SELF, database, port]}
                throughCapability: {get_property: [SELF, database, protocol]}
                secondOfOneName: {get_attribute: [SELF, dependency, name]}
                ofRelationship: {get_property: [link, credential, token]}
                twoHostsUp: {get_attribute: [HOST, private_address]}
                reflected: {get_attribute: [SELF, port]}
                output: {get_operation_output: [db, Standard, create, id]}
                script: {get_artifact: [SELF, runner]}
  groups:
    team: {type: Team, members: [app, db]}
  policies:
    - near: {type: tosca.policies.Placement, targets: [team, server]}
  outputs:
    url:
      value: {concat: ["http://", get_attribute: [server, public_address], ":", get_attribute: [app, port]]}
