tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types/shop.yaml]

topology_template:
  node_templates:
    workstation:
      type: tosca.nodes.Compute
      attributes: {private_address: localhost, public_address: localhost}
    store:
      type: shop.Store
      requirements: [host: workstation]
      artifacts:
        prices: {type: tosca.artifacts.File, file: files/prices.txt}
    till:
      type: shop.Till
      requirements: [host: workstation, store: store]

  outputs:
    types: {value: {get_attribute: [store, types]}}
    beside: {value: {get_attribute: [store, beside]}}
    ports: {value: {get_attribute: [store, ports]}}
    limits: {value: {get_attribute: [store, limits]}}
    motto: {value: {get_attribute: [store, motto]}}
    version: {value: {get_attribute: [store, version]}}
    first_customer: {value: {get_attribute: [store, first_customer]}}
    till: {value: {get_attribute: [till, name]}}
    receipt: {value: {get_attribute: [till, receipt]}}
