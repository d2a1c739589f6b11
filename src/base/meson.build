library_sources += files(
  'answer.c',
  'cancel.c',
  'dotenv.c',
  'error.c',
  'event.c',
  'json.c',
  'result.c',
  'settings.c',
  'settings_load.c',
  'settings_yaml.c',
  'text.c',
)
