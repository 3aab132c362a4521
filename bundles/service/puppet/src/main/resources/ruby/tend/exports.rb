# frozen_string_literal: true

require 'puppet/indirector/code'
require 'puppet/resource'

# Takes the place of PuppetDB: answers a collector's query from what Tend knows of other hosts.
class Puppet::Resource::Tend < Puppet::Indirector::Code
  desc "Finds exported resources in Tend's World."

  attr_writer :ask

  def search(request)
    scope = request.options[:scope]
    exports_of(request.key)
      .select { |_, resource| matches?(resource, request.options[:filter]) }
      .map { |host, resource| declare(resource, host, scope) }
  end

  private

  # A collector asks again on every round of the compile.
  def exports_of(type)
    @exports ||= {}
    @exports[type] ||= @ask.call(type).map do |export|
      [export['host'], Puppet::Resource.from_data_hash(export['resource'])]
    end
  end

  def matches?(resource, query)
    return true unless query

    left, operator, right = query
    case operator
    when 'and' then matches?(resource, left) && matches?(resource, right)
    when 'or' then matches?(resource, left) || matches?(resource, right)
    else has?(resource, left, right) == (operator == '==')
    end
  end

  def has?(resource, field, value)
    return resource.tagged?(*value) if field == 'tag'

    found = field == 'title' ? resource.title : resource[field]
    [found].flatten.any? { |one| one == value || (!one.nil? && one.to_s == value.to_s) }
  end

  def declare(resource, host, scope)
    parameters = resource.parameters.map do |name, value|
      Puppet::Parser::Resource::Param.new(name: name, value: value)
    end
    collected = Puppet::Parser::Resource.new(resource.type, resource.title, parameters: parameters, scope: scope)
    collected.collector_id = "#{host} #{resource.ref}"
    collected
  end
end
