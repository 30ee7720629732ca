- hosts: localhost
  gather_facts: false
  tasks:
    - import_tasks: steps.yaml
