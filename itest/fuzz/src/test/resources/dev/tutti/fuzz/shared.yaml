tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Part:
    derived_from: tosca.nodes.Root
    properties:
      setting: {type: string, default: none}
    attributes:
      address: {type: string}
    interfaces:
      Standard:
        operations:
          configure:
            implementation: op.sh
            inputs: {VALUE: {type: string, value: {get_property: [SELF, setting]}}}
          start: {implementation: op.sh, outputs: {address: [SELF, address]}}
          stop: op.sh
          delete: op.sh

relationship_types:
  Following:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        inputs: {VALUE: {type: string, value: {get_attribute: [TARGET, address]}}}
        operations: {add_target: op.sh, target_changed: op.sh, remove_target: op.sh}

topology_template:
  inputs:
    setting: {type: string}
  node_templates:
    db:
      type: Part
      properties: {setting: {get_input: setting}}
    web:
      type: Part
      properties: {setting: {get_attribute: [db, address]}}
      requirements: [dependency: {node: db, relationship: Following}]
    front:
      type: Part
      requirements: [dependency: web]
  groups:
    far: {type: AgentGroupDefinition, members: [db, front]}
    host: {type: AgentGroupDefinition, members: [web], properties: {agent: host@dev}}
  policies:
    - down: {type: tutti.policies.Visibility, targets: [db], properties: {values: [address], to: [dev]}}
    - up: {type: tutti.policies.Visibility, targets: [web], properties: {values: [address], to: [other]}}
  outputs:
    address: {value: {get_attribute: [web, address]}}
