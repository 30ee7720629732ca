- hosts: all
  gather_facts: false
  tasks:
    - set_stats: {data: {heard: "{{ told }}"}}
