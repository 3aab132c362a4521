# frozen_string_literal: true

require 'delegate'

module Tend
  # The whole catalog, to be looked at and never applied. Without it a resource that purges would take
  # everything for unmanaged, and one that is built from fragments would find none.
  class Context
    # The generate method of these types scans the machine, so it is not called here.
    SCANNING_TYPES = %i[resources tidy].freeze

    # What a resource sees as its catalog: the one that is being applied, and then all the rest.
    class View < SimpleDelegator
      def initialize(applied, whole)
        super(whole)
        @applied = applied
      end

      def resource(type, title = nil)
        @applied.resource(type, title) || super
      end
    end

    def self.deferred?(value)
      case value
      when Hash then value['__ptype'] == 'Deferred' || deferred?(value.values)
      when Array then value.any? { |one| deferred?(one) }
      end
    end

    attr_reader :catalog, :refusals

    def initialize(resources, environment)
      @catalog = Puppet::Resource::Catalog.new(Puppet[:certname], environment)
      @refusals = {}
      @makers = {}
      resources.each { |data| add(data) }
      @catalog.make_default_resources
      @catalog.resources.each { |resource| add_files_of(resource) }
    end

    # The reference under which the catalog itself lists a resource, or the one that generates it.
    def origin_of(resource)
      (@makers[resource] || resource).ref
    end

    def files_of(resource)
      files = resource.type == :file ? [resource] : @makers.select { |_, maker| maker == resource }.keys
      files.map { |file| file[:path] }
    end

    private

    def add(data)
      known = (data['parameters'] || {}).reject { |_, value| Context.deferred?(value) }
      resource = Puppet::Resource.from_data_hash(data.merge('parameters' => known))
      resource.catalog = @catalog
      @catalog.add_resource(resource.to_ral)
    rescue StandardError => e
      # With deferred values left out, a valid resource may fail too.
      @refusals["#{data['type']}[#{data['title']}]"] = Tend.text(e.message) unless Context.deferred?(data)
    end

    def add_files_of(resource)
      return if !resource.respond_to?(:generate) || SCANNING_TYPES.include?(resource.type)

      [resource.generate].flatten.compact.each do |made|
        next if made.type != :file || @catalog.resource(made.ref)

        @catalog.add_resource(made)
        @makers[made] = resource
      end
    rescue StandardError
      nil # It fails again when it is applied, and is reported then.
    end
  end
end
