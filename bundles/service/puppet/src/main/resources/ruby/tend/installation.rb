# frozen_string_literal: true

module Tend
  # JSON takes only valid UTF-8, and commands print anything.
  def self.text(value)
    value.to_s.dup.force_encoding('UTF-8').scrub
  end

  def self.problem(error)
    place = %i[file line pos].to_h { |key| [key, (error.send(key) if error.respond_to?(key))] }
    message = (error.basic_message if place[:line] && error.respond_to?(:basic_message))
    place.merge(message: text(message || error.message))
  end

  # How this Puppet is set up.
  module Installation
    module_function

    def survey
      environment = Puppet.lookup(:current_environment)
      folder = environment.configuration&.path_to_env
      hieras = [Puppet[:hiera_config], (File.join(folder, 'hiera.yaml') if folder)].compact
      {
        runinterval: Puppet.settings.values(nil, :agent).interpolate(:runinterval),
        disabled_lockfile: Puppet[:agent_disabled_lockfile],
        noop: Puppet[:noop],
        filtered: !Puppet[:tags].to_s.empty? || !Puppet[:skip_tags].to_s.empty?,
        modulepath: environment.modulepath,
        files: [Puppet[:config], *hieras],
        trees: [*folder, *environment.modulepath, *environment.modules.map(&:path),
                *hieras.flat_map { |hiera| data_folders(hiera) }]
      }
    end

    # Hiera's data folders. A datadir that depends on facts is cut off before the first one.
    def data_folders(hiera)
      config = Puppet::Util::Yaml.safe_load_file(hiera, [Symbol])
      levels = [config['defaults'], *config['hierarchy'], config[:yaml], config[:json]].grep(Hash)
      folders = levels.map { |level| level['datadir'] || level[:datadir] }.compact
      folders << 'data' unless config.dig('defaults', 'datadir')
      folders.map { |name| File.expand_path(name.sub(%r{[^/]*%\{.*}, ''), File.dirname(hiera)) }
    rescue StandardError
      [] # There is none, or the compile will say what is wrong with it.
    end

    def fetch(url, environment, limit)
      options = { environment: Puppet::Node::Environment.remote(environment), links: :manage }
      metadata = Puppet::FileServing::Metadata.indirection.find(url, options.dup)
      return { type: 'missing' } unless metadata
      return { type: metadata.ftype } unless metadata.ftype == 'file'

      content = Puppet::FileServing::Content.indirection.find(url, options.dup).content
      content.bytesize > limit ? { type: 'large file' } : { type: 'file', content: [content].pack('m0') }
    end
  end
end
