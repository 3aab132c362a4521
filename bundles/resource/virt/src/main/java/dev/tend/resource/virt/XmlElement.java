package dev.tend.resource.virt;

import dev.tend.api.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** An XML element that can be read and edited. What is missing reads as empty text. */
record XmlElement(Element element) {
  static XmlElement parse(String xml) throws Failure {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder builder = factory.newDocumentBuilder();
      // The default handler prints errors to standard error.
      builder.setErrorHandler(new DefaultHandler());
      return new XmlElement(
          builder.parse(new InputSource(new StringReader(xml))).getDocumentElement());
    } catch (ParserConfigurationException | SAXException | IOException e) {
      throw new Failure("cannot read libvirt's XML: " + e.getMessage());
    }
  }

  String xml() {
    try {
      Transformer transformer = TransformerFactory.newDefaultInstance().newTransformer();
      transformer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
      StringWriter text = new StringWriter();
      transformer.transform(new DOMSource(element), new StreamResult(text));
      return text.toString();
    } catch (TransformerException e) {
      throw new IllegalStateException(e);
    }
  }

  /** This element, as the root of a document of its own. */
  XmlElement copy() {
    Document document =
        element.getOwnerDocument().getImplementation().createDocument(null, null, null);
    return new XmlElement((Element) document.appendChild(document.importNode(element, true)));
  }

  List<XmlElement> all() {
    List<XmlElement> children = new ArrayList<>();
    for (Node node = element.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Element child) {
        children.add(new XmlElement(child));
      }
    }
    return children;
  }

  List<XmlElement> all(String name) {
    return all().stream().filter(child -> child.element.getTagName().equals(name)).toList();
  }

  Optional<XmlElement> find(String name) {
    return all(name).stream().findFirst();
  }

  Optional<XmlElement> findIn(String namespace) {
    return all().stream().filter(it -> namespace.equals(it.element.getNamespaceURI())).findFirst();
  }

  /** The child of that name, or else an empty, detached element. */
  XmlElement child(String name) {
    return find(name).orElseGet(() -> blank(name));
  }

  String text() {
    return element.getTextContent();
  }

  String get(String attribute) {
    return element.getAttribute(attribute);
  }

  /** A new element of the same document, which is yet to be put somewhere. */
  XmlElement blank(String name) {
    return new XmlElement(element.getOwnerDocument().createElementNS(null, name));
  }

  /** Appends a new child, and gives it. */
  XmlElement add(String name) {
    return new XmlElement((Element) element.appendChild(blank(name).element));
  }

  /** The child of that name, which is appended if it is missing. */
  XmlElement ensure(String name) {
    return find(name).orElseGet(() -> add(name));
  }

  /** Appends a copy of an element of any document. */
  void append(XmlElement other) {
    element.appendChild(element.getOwnerDocument().importNode(other.element, true));
  }

  /** Sets an attribute, unless the value is empty. */
  XmlElement set(String attribute, Object value) {
    if (!value.toString().isEmpty()) {
      element.setAttribute(attribute, value.toString());
    }
    return this;
  }

  void setText(Object text) {
    element.setTextContent(text.toString());
  }

  void remove() {
    element.getParentNode().removeChild(element);
  }
}
