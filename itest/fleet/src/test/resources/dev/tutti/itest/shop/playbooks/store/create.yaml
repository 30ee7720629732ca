- hosts: all
  become: true
  become_user: "{{ lookup('pipe', 'id -un') }}"
  tasks:
    - command: cat "{{ playbook_dir }}/{{ price_list }}"
      register: prices
    - command: ls
      register: folder
    - include_tasks: steps.yaml
