# frozen_string_literal: true

require 'set'
require 'puppet/provider/parsedfile'
require 'puppet/transaction'
require 'puppet/util/storage'
require 'tend/context'

module Tend
  # Checks, changes and refreshes one resource at a time.
  class Applier
    TRIGGER = { 'type' => 'Notify', 'title' => 'Tend delivers a refresh' }.freeze
    RELATIONS = { require: false, before: false, subscribe: true, notify: true }.freeze

    # If Puppet recorded a check as a run, the resource's schedule would then skip the change.
    module NoStateUnderNoop
      def store
        Puppet[:noop] ? clear : super
      end
    end
    Puppet::Util::Storage.singleton_class.prepend(NoStateUnderNoop)

    # Puppet would log both sides of each change. Tend shows them as diffs, with secrets redacted.
    module QuietEvents
      def send_log
        super if status == 'failure' || !property
      end
    end
    Puppet::Transaction::Event.prepend(QuietEvents)

    def initialize(resources, served_environment)
      @environment = served_environment ? Puppet::Node::Environment.remote(served_environment) : Puppet.lookup(:current_environment)
      @loaders = Puppet::Pops::Loaders.new(@environment, !served_environment.nil?)
      @context = within { Context.new(resources, @environment) }
      @files = resources.select { |data| data['type'] == 'File' }.group_by { |data| path_of(data) }
      @late = resources.select { |data| data['type'] == 'Concat_fragment' && Context.deferred?(data) }
    end

    # Reports what only the types' own code knows: automatic relationships, aliases, and errors.
    def relate(refs, references)
      within do
        found = refs.map { |ref| @context.catalog.resource(ref) }.compact
        { edges: found.flat_map { |resource| edges_of(resource) },
          files: found.to_h { |resource| [resource.ref, @context.files_of(resource)] },
          names: references.to_h { |name| [name, @context.catalog.resource(name)&.ref] },
          refusals: @context.refusals.slice(*refs) }
      end
    end

    # A resource purges by generating absent ones. If a list of deletable ones is given, all others
    # stay. A list of those to keep would miss what has vanished from a source since the check.
    def apply(data, noop, refresh, deletable)
      Puppet[:noop] = noop
      deletable = deletable&.to_set
      kept = Set.new
      generated = []
      forget_parsed_files
      within do
        resolve_fragments if data['type'] == 'Concat_file' && !@late.empty?
        ref = "#{data['type']}[#{data['title']}]"
        trigger = TRIGGER.merge('parameters' => { 'notify' => ref, 'loglevel' => 'debug' })
        catalog = realise([*([trigger] if refresh), *filled_by(data), data]) do |made|
          generated << made
          next unless deletable && made.should(:ensure).to_s == 'absent' && !deletable.include?(Tend.text(made.ref))

          made[:noop] = true
          kept << Tend.text(made.ref)
        end
        refreshable = catalog.resource(ref).respond_to?(:refresh)
        report = Puppet::Transaction::Report.new
        catalog.apply(report: report)
        outcome(report, ref, kept).merge(refreshable: refreshable, source: source_of(catalog.resource(ref), generated))
      end
    end

    private

    def within(&block)
      Puppet.override(current_environment: @environment, loaders: @loaders, &block)
    end

    def path_of(data)
      data.dig('parameters', 'path') || data['title']
    end

    # Where a File is declared too, concat only gives it content, and its own attributes do not count.
    def filled_by(data)
      data['type'] == 'Concat_file' ? @files.fetch(path_of(data), []) : []
    end

    # concat reads its fragments from the context, which lacks deferred values until they are resolved.
    def resolve_fragments
      realise(@late).resources.select { |one| one.type == :concat_fragment }.each do |fragment|
        stale = @context.catalog.resource(fragment.ref)
        @context.catalog.remove_resource(stale) if stale
        @context.catalog.add_resource(fragment)
      end
    end

    def edges_of(resource)
      RELATIONS.flat_map do |relation, refreshes|
        resource.send("auto#{relation}").map do |edge|
          { from: @context.origin_of(edge.source), to: @context.origin_of(edge.target), refreshes: refreshes }
        end
      end
    end

    # ParsedFile providers keep what they last read, and would miss an edit.
    def forget_parsed_files
      Puppet::Type.eachtype do |type|
        type.provider_hash.each_value { |provider| provider.clear if provider < Puppet::Provider::ParsedFile }
      end
    end

    # What the source of a purged tree holds, each entry under the reference of its copy.
    def source_of(resource, generated)
      return unless resource.type == :file && resource[:source] && resource.purge? && resource.recurse?

      generated.select { |file| file[:source] }.map do |file|
        found = file.parameter(:source).metadata
        directory = found.ftype == 'directory'
        { ref: Tend.text(file.ref), directory: directory, version: Tend.text(directory ? '' : found.destination || found.checksum) }
      end
    end

    # Yields each resource that the given ones generate, before it is applied.
    def realise(resources, &on_generated)
      declared = Puppet::Resource::Catalog.from_data_hash('name' => Puppet[:certname], 'resources' => resources)
      declared.environment_instance = @environment
      Puppet::Pops::Evaluator::DeferredResolver.resolve_and_replace(facts_for(resources), declared, @environment)
      catalog = declared.to_ral
      view = Context::View.new(catalog, @context.catalog)
      catalog.resources.each { |resource| resource.catalog = view }
      # Puppet adds each generated resource through add_vertex.
      catalog.define_singleton_method(:add_vertex) do |resource|
        resource.catalog = view
        on_generated&.call(resource)
        super(resource)
      end
      # The default schedules and filebucket would hide the manifest's own. The context has whichever counts.
      catalog.define_singleton_method(:make_default_resources) { nil }
      catalog.finalize
      catalog
    end

    # Gathering facts takes seconds, and only a deferred variable such as $facts can use them.
    def facts_for(resources)
      Puppet::Node::Facts.indirection.find(Puppet[:certname]) if JSON.generate(resources).include?('"name":"$')
    end

    def outcome(report, ref, kept)
      statuses = report.resource_statuses.values.reject do |status|
        status.title == TRIGGER['title'] || kept.include?(Tend.text(status.resource))
      end
      failed = report.resources_failed_to_generate || statuses.any? { |one| one.failed || one.failed_to_restart }
      { failed: failed ? true : false,
        purged: statuses.select { |status| purged?(status, ref) }.map { |status| Tend.text(status.resource) },
        events: statuses.flat_map { |status| status.events.select(&:property).map { |event| describe(event, status, ref) } } }
    end

    def purged?(status, ref)
      status.resource != ref && status.events.any? { |event| event.property == 'ensure' && event.desired_value.to_s == 'absent' }
    end

    def describe(event, status, ref)
      found, wanted = [event.previous_value, event.desired_value].map do |value|
        event.redacted ? '(secret)' : Tend.text(value.is_a?(Array) ? value.join(', ') : value)
      end
      { field: Tend.text(status.resource == ref ? event.property : "#{status.resource} #{event.property}"),
        found: found, wanted: wanted }
    end
  end
end
