# frozen_string_literal: true

require 'puppet/parser/files'
require 'tend/exports'
require 'tend/read_files'

module Tend
  # Compiles as "puppet apply" does, but keeps exported resources, and collects those of other hosts.
  class Compiler
    def initialize(ask)
      @ask = ask
    end

    def compile(manifest, code)
      Puppet[:code] = code if code
      collect_through_tend
      ReadFiles.install
      node = find_node
      node.environment = node.environment.override_with(manifest: manifest) if manifest
      catalog = Puppet.override(current_environment: node.environment,
                                loaders: Puppet::Pops::Loaders.new(node.environment)) do
        unfiltered_catalog(node)
      end
      portable({ catalog: catalog.filter(&:virtual?).to_data_hash,
                 exports: catalog.resources.select(&:exported?).map(&:to_data_hash),
                 read: ReadFiles.versions })
    end

    private

    # file() gives any bytes as a string, which JSON cannot carry unless they are UTF-8.
    def portable(value)
      case value
      when Hash then value.transform_values { |one| portable(one) }
      when Array then value.map { |one| portable(one) }
      when String then value.valid_encoding? ? value : { '__ptype' => 'Binary', '__pvalue' => [value].pack('m0') }
      else value
      end
    end

    def collect_through_tend
      Puppet[:storeconfigs] = true
      Puppet::Node::Facts.indirection.cache_class = nil
      Puppet::Resource.indirection.terminus_class = :tend
      Puppet::Resource.indirection.terminus.ask = @ask
    end

    def find_node
      unless Puppet[:node_name_fact].empty?
        facts = Puppet::Node::Facts.indirection.find(Puppet[:node_name_value])
        Puppet[:node_name_value] = facts.values[Puppet[:node_name_fact]]
      end
      node = Puppet::Node.indirection.find(Puppet[:node_name_value])
      raise Puppet::Error, "Could not find node #{Puppet[:node_name_value]}" unless node

      node.add_server_facts({})
      node
    end

    # Calls the compiler directly, since the indirection would filter out the exported resources.
    def unfiltered_catalog(node)
      request = Puppet::Indirector::Request.new(:catalog, :find, node.name, nil, use_node: node)
      Puppet::Resource::Catalog.indirection.terminus(:compiler).find(request)
    end
  end
end
