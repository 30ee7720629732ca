- hosts: all
  gather_facts: false
  tasks:
    - shell: id -u > "$TUTTI_DATA/playbook"
