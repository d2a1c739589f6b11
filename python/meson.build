# What `pip install` adds: the binding, with a copy of the library beside it. The binding uses
# ctypes, so nothing here depends on Python's headers or on its version.
python = import('python').find_installation(pure: false)

install_subdir('askdb', install_dir: python.get_install_dir(), exclude_directories: '__pycache__')
shared_module(
  'askdb',
  kwargs: library_parts,
  install: true,
  install_dir: python.get_install_dir() / 'askdb',
)

# As with `make`, the program gets its web page if Node is there to build it.
page = run_command(
  'sh',
  '-c', 'cd "$0" && scripts/dependencies.sh check page && make page',
  meson.project_source_root(),
  check: false,
)
if page.returncode() != 0
  warning('The web page was not built. The rest of askdb does not need it.\n' + page.stderr())
endif
