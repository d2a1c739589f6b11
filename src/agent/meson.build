library_sources += files(
  'agent.c',
  'approval.c',
  'budget.c',
  'calls.c',
  'conversation.c',
  'direct_mode.c',
  'ending.c',
  'intent.c',
  'prompt.c',
  'speaker.c',
  'toolbox.c',
  'tools_mode.c',
)
library_sources += embed.process(
  'prompts/direct_no_sql.txt',
  'prompts/direct_prose.txt',
  'prompts/direct_question.txt',
  'prompts/direct_repair.txt',
  'prompts/direct_system.txt',
  'prompts/tools.json',
  'prompts/tools_system.txt',
  'prompts/unseen_results.txt',
)
