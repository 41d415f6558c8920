package io.bloomline.bench.report;

import com.google.common.xml.XmlEscapers;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A drawing on a white ground, so that it reads in a dark theme too. */
final class Svg {
    static final String INK = "#1f2328";
    private static final String FAINT = "#59636e";
    static final String GRID = "#d8dee4";

    private final StringBuilder body = new StringBuilder();
    private final int width;
    private final int height;

    Svg(int width, int height, String title, String subtitle) {
        this.width = width;
        this.height = height;
        body.append("<title>").append(escaped(title)).append("</title>\n");
        rectangle(0, 0, width, height, "#ffffff");
        text(20, 30, title, "font-size=\"17\" font-weight=\"600\"");
        note(20, 50, subtitle);
    }

    void rectangle(double x, double y, double across, double down, String colour) {
        body.append(Figures.format(
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
                x, y, across, down, colour));
    }

    /** Takes x and y in turn. */
    void line(String colour, double thickness, double... coordinates) {
        String points = Arrays.stream(coordinates)
                .mapToObj(value -> Figures.format("%.1f", value))
                .collect(Collectors.joining(" "));
        body.append(Figures.format(
                "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\"/>\n",
                points, colour, thickness));
    }

    void note(double x, double y, String text) {
        text(x, y, text, "fill=\"" + FAINT + "\"");
    }

    /** The text may be a label from a Markdown table. */
    void text(double x, double y, String text, String attributes) {
        body.append(Figures.format(
                "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, escaped(text.replace("`", ""))));
    }

    private static String escaped(String text) {
        return XmlEscapers.xmlContentEscaper().escape(text);
    }

    @Override
    public String toString() {
        return Figures.format(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\" role=\"img\""
                        + " font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" fill=\"%3$s\">\n%4$s</svg>\n",
                width, height, INK, body);
    }
}
