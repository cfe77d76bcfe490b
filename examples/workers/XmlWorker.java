// A worker for `--driver lines` that accepts well-formed XML. For another parser, change `check`.
//
//     gramlearn learn --seeds DIR -o xml.ebnf --driver lines -- java XmlWorker.java

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

public class XmlWorker {
  private static final SAXParserFactory PARSERS = SAXParserFactory.newInstance();

  // Null if the input is valid; otherwise the parser's message.
  private static String check(byte[] input) throws Exception {
    try {
      PARSERS.newSAXParser().parse(new ByteArrayInputStream(input), new DefaultHandler());
      return null;
    } catch (SAXParseException error) {
      return error.getLineNumber() + ":" + error.getColumnNumber() + ": " + error.getMessage();
    } catch (SAXException | IOException error) {
      return error.toString();
    }
  }

  // -1 at the end of the requests.
  private static int readNumber(InputStream requests) throws IOException {
    int number = 0;
    for (int digit; (digit = requests.read()) != '\n'; number = 10 * number + digit - '0') {
      if (digit < 0) {
        return -1;
      }
    }
    return number;
  }

  public static void main(String[] arguments) throws Exception {
    // Generated documents must not make the parser open files or URLs.
    PARSERS.setFeature("http://xml.org/sax/features/external-general-entities", false);
    PARSERS.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
    PARSERS.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);

    var answers =
        new PrintStream(new BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
    // Whatever the parser prints stays out of the protocol.
    System.setOut(System.err);
    answers.println("ready");
    answers.flush();
    for (int count; (count = readNumber(System.in)) >= 0; answers.flush()) {
      for (; count > 0; count--) {
        String message = check(System.in.readNBytes(readNumber(System.in)));
        answers.println(
            message == null
                ? "accept"
                : "reject " + message.replace("\\", "\\\\").replace("\n", "\\n"));
      }
    }
  }
}
