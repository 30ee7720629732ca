tosca_definitions_version: tosca_simple_yaml_1_3

description: A machine at one company, and a monitor for it at another.

node_types:
  Press:
    derived_from: tosca.nodes.Root
    properties:
      recipe: {type: string}
    attributes:
      serial: {type: string}

topology_template:
  inputs:
    recipe: {type: string, description: The factory's trade secret.}

  node_templates:
    press:
      type: Press
      properties:
        recipe: {get_input: recipe}
      interfaces:
        Standard:
          start:
            implementation: start-press.sh
            inputs: {RECIPE: {get_property: [SELF, recipe]}}
            outputs: {serial: [SELF, serial]}
    monitor:
      type: tosca.nodes.Root
      requirements:
        - dependency: press
      interfaces:
        Standard:
          start:
            implementation: start-monitor.sh
            inputs: {SERIAL: {get_attribute: [press, serial]}}

  groups:
    line: {type: AgentGroupDefinition, members: [press], properties: {agent: line@factory}}
    desk: {type: AgentGroupDefinition, members: [monitor], properties: {agent: desk@service}}

  policies:
    - share-serial:
        type: tutti.policies.Visibility
        targets: [press]
        properties: {values: [serial], to: [service]}
