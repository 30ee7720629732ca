# tutti deploy examples/playbook --name menu --agent AGENT
tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  Menu:
    derived_from: tosca.nodes.Root
    attributes:
      page: {type: string}

topology_template:
  inputs:
    title: {type: string, default: Welcome}
    drinks: {type: list, entry_schema: string, default: [Tea, Coffee]}

  node_templates:
    menu:
      type: Menu
      interfaces:
        Standard:
          create:
            implementation: create.yaml
            inputs: {title: {get_input: title}, drinks: {get_input: drinks}}
          delete:
            implementation: delete.yaml
            inputs: {page: {get_attribute: [SELF, page]}}

  outputs:
    page: {value: {get_attribute: [menu, page]}}
