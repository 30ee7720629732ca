tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Greeter:
    derived_from: tosca.nodes.Root
    attributes:
      greeting: {type: string}

topology_template:
  inputs:
    name: {type: string, default: world}

  node_templates:
    greeter:
      type: Greeter
      interfaces:
        Standard:
          start:
            implementation: greet.sh
            inputs: {NAME: {get_input: name}}
            outputs: {greeting: [SELF, greeting]}
    listener:
      type: tosca.nodes.Root
      requirements:
        - dependency: greeter
      interfaces:
        Standard:
          start:
            implementation: listen.sh
            inputs: {HEARD: {get_attribute: [greeter, greeting]}}

  groups:
    server: {type: AgentGroupDefinition, members: [greeter]}
    client: {type: AgentGroupDefinition, members: [listener]}

  outputs:
    greeting: {value: {get_attribute: [greeter, greeting]}}
