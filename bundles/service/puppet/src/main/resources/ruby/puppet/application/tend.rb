# frozen_string_literal: true

require 'json'
require 'puppet/application'
require 'tend/applier'
require 'tend/compiler'
require 'tend/installation'

# "puppet tend" answers each line of JSON on standard input with one on standard output, until that
# input ends. As an application, it runs on whichever Ruby Puppet has, with Puppet's own settings.
class Puppet::Application::Tend < Puppet::Application
  AGENT = ENV.delete('TEND_PUPPET_AGENT') == 'true'
  run_mode(AGENT ? :agent : :user)

  def app_defaults
    AGENT ? super : super.merge(default_file_terminus: :file_server)
  end

  def preinit
    ENV['RUBYLIB'] = ENV.delete('TEND_RUBYLIB')
    @requests = $stdin.dup.set_encoding('UTF-8')
    @answers = $stdout.dup
    @answers.sync = true
    $stdin.reopen(File::NULL)
    $stdout.reopen($stderr)
  end

  def setup
    @logs = []
    Puppet::Util::Log.close_all
    Puppet::Util::Log.newdestination(Puppet::Test::LogCollector.new(@logs))
    Puppet.settings.use(:main, :agent, :ssl)
  end

  def main
    while (line = @requests.gets)
      answer = attempt(parse(line))
      logs = @logs.map { |log| { level: log.level, text: ::Tend.text(describe(log)) } }
      @logs.clear
      say(answer.merge(logs: logs))
    end
  end

  private

  def attempt(request)
    { result: Puppet.override(rich_data: true) { perform(request) } }
  rescue StandardError, ScriptError, SystemStackError => e
    { error: ::Tend.problem(e) }
  end

  def perform(request)
    case request.fetch('op')
    when 'survey' then ::Tend::Installation.survey
    when 'compile' then ::Tend::Compiler.new(method(:ask)).compile(request['manifest'], request['code'])
    when 'fetch' then ::Tend::Installation.fetch(request['url'], request['environment'], request['limit'])
    when 'load' then (@applier = ::Tend::Applier.new(request['catalog'], request['environment'])) && {}
    when 'relate' then @applier.relate(request['resources'], request['references'])
    when 'apply' then @applier.apply(request['resource'], request['noop'], request['refresh'], request['deletable'])
    end
  end

  def ask(question)
    say(ask: question)
    parse(@requests.readline).fetch('answer')
  end

  def parse(line)
    JSON.parse(line, max_nesting: false)
  end

  def say(object)
    @answers.puts(JSON.generate(object, max_nesting: false))
  end

  def describe(log)
    log.source == 'Puppet' ? log.to_s : "#{log.source}: #{log}"
  end
end
