"""What Ansible reads as it loads. These win over any ansible.cfg."""
import os

os.environ.update(
    ANSIBLE_LOCAL_TEMP=os.getcwd(),
    ANSIBLE_CACHE_PLUGIN="memory",
    ANSIBLE_RETRY_FILES_ENABLED="false",
    ANSIBLE_NOCOLOR="true",
    ANSIBLE_NOCOWS="true",
    ANSIBLE_INVENTORY_ENABLED="yaml",
)
