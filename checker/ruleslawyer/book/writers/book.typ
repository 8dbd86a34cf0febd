#let book = json(bytes(sys.inputs.book))
#let many = book.chapters.len() > 1
#let accent = rgb("#7c2a1d")
#let tint = rgb("#f4f0e8")
#let margin-width = 46mm
#let quiet = rgb("#5a554f")

#set document(title: book.title, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", hyphenate: false, ligatures: false)
#set par(leading: 0.6em, spacing: 0.95em)
#set list(indent: 0.3em, marker: ([•], [–]), spacing: 0.65em)
#set enum(spacing: 0.85em, full: true, numbering: (..n) => {
  text(fill: accent, weight: "bold", numbering(("1.", "a.", "i.").at(calc.rem(n.pos().len() - 1, 3)), n.pos().last()))
})
#set page(
  paper: sys.inputs.paper,
  margin: (x: 22mm, top: 20mm, bottom: 22mm),
  numbering: "1",
  footer: context if book.has_cover and (here().page() > 1 or not many) {
    set text(size: 9pt, fill: quiet)
    let begun = query(heading.where(level: 1)).filter(it => it.location().page() <= here().page())
    grid(columns: (1fr, auto), if many and begun.len() > 0 { begun.last().body } else { book.title }, counter(page).display())
  },
)

#let part = 1 + int(many)
#show heading: it => if it.level < part {
  block(below: 1.4em, inset: (top: 12pt), stroke: (top: 4pt + accent), width: 100%, text(size: 26pt, it.body))
} else if it.level == part {
  block(above: 22pt, below: 10pt, inset: (bottom: 5pt), stroke: (bottom: 0.7pt + accent), width: 100%, sticky: true,
    text(size: 16pt, fill: accent, it.body))
} else {
  block(above: 1.45em, below: 0.75em, sticky: true, text(size: if it.level > part + 1 { 10.5pt } else { 12.5pt }, it.body))
}

#let anchor(name) = if name != "" [#metadata(none)#label(name)]

// Text without a space cannot wrap, unless it is given places to.
#let breakable(words) = words.replace(regex("\\S{30}"), found => found.text + "\u{200b}")

#let inline(runs) = for run in runs {
  let words = breakable(run.text)
  let shown = if run.style == "strong" { strong(words) } else if run.style == "strong_term" { strong(emph(words)) } else if run.style == "plain" { words } else if run.style == "added" {
    text(fill: accent, underline(offset: 2pt, stroke: 0.4pt, words))
  } else { emph(words) }
  if run.target == "" { shown } else { link(label(run.target), shown) }
}

#let directed(it, content) = if it.direction == "rtl" { set text(dir: rtl); content } else { content }

#let picture(it, scale: 0.75pt) = layout(room => {
  let drawn = width => image(bytes(it.svg), format: "svg", alt: it.description, width: width)
  let width = calc.min(it.width * scale, room.width)
  let height = measure(drawn(width)).height
  block(breakable: false, width: width, {
    drawn(if height > 19cm { width * (19cm / height) } else { width })
    if it.caption.len() > 0 { block(above: 2pt, inset: (x: 6pt), text(size: 0.86em, fill: quiet, inline(it.caption))) }
  })
})

#let grid-of(it, tight) = {
  let longest = calc.max(..it.widths)
  // Where many columns fill the line by themselves, one that took only what is left would get nothing.
  let crowded = it.widths.filter(width => width <= calc.min(26, longest - 1)).sum(default: 0) > (if tight { 32 } else { 56 })
  let wordy = not crowded and it.widths.sum() > (if tight { 44 } else { 84 })
  let columns = it.widths.map(width => if wordy and width > calc.min(26, longest - 1) { calc.min(width, 100) * 1fr } else { auto })
  set text(size: 0.95em)
  block(breakable: it.rows.len() > 16 or it.widths.sum() * it.rows.len() > 1400, above: if tight { 0.8em } else { 1.1em }, below: if tight { 1em } else { 1.3em }, table(
    columns: columns,
    inset: if tight { (x: if crowded { 0.3em } else { 0.6em }, y: 0.3em) } else { (x: 0.7em, y: 0.42em) },
    stroke: none,
    fill: (_, y) => if y > 0 and calc.even(y) { tint },
    align: (x, y) => (if x in it.figures { right } else { left }) + (if y == 0 { bottom } else { top }),
    table.hline(stroke: 0.9pt),
    table.header(..it.head.map(cell => strong(inline(cell))), table.hline(stroke: 0.4pt)),
    ..it.rows.zip(it.anchors).map(((row, name)) => row.enumerate().map(((x, cell)) => {
      table.cell(breakable: it.widths.at(x) > 1500, { if x == 0 { anchor(name) }; inline(cell) })
    })).flatten(),
    table.hline(stroke: 0.9pt),
  ))
}

// Whether it is short enough to keep on one page.
#let whole(body) = layout(room => {
  block(width: 100%, breakable: measure(body, width: room.width).height > 11cm, body)
})

#let body(blocks, tight: false) = for (n, it) in blocks.enumerate() {
  let is-clarified = n + 1 < blocks.len() and blocks.at(n + 1).kind == "aside"
  if it.kind == "heading" and tight {
    block(above: 1.1em, below: 0.6em, sticky: true, text(size: 1.15em, fill: accent, weight: "bold", it.text))
  } else if it.kind == "heading" {
    [#heading(level: it.level - 1 + int(many), outlined: it.level == 2, bookmarked: true, breakable(it.text))#if it.anchor != "" { label(it.anchor) }]
  } else if it.kind == "paragraph" {
    let words = inline(it.text)
    let toned = (lead: text(size: 1.1em, style: "italic", words), quiet: text(size: 0.88em, fill: quiet, words))
    let leads-on = not tight and n + 1 < blocks.len() and blocks.at(n + 1).kind in ("picture", "grid")
    directed(it, block(sticky: is-clarified or leads-on, width: 100%, par(anchor(it.anchor) + toned.at(it.tone, default: words))))
  } else if it.kind == "items" {
    let items = it.parts.map(item => {
      directed(item, block(sticky: item.blocks.len() > 0, width: 100%, anchor(item.anchor) + inline(item.text)))
      body(item.blocks, tight: tight)
    })
    set enum(numbering: (..n) => text(fill: accent, weight: "bold", numbering("a.", n.pos().last()))) if it.is_lettered
    if it.start == none { list(tight: false, ..items) } else { enum(tight: false, start: it.start, ..items) }
  } else if it.kind == "grid" {
    grid-of(it, tight)
  } else if it.kind == "picture" {
    let widest = calc.max(..it.parts.map(part => part.width))
    let count = calc.min(it.parts.len(), if widest < 270 { 3 } else if widest < 520 { 2 } else { 1 })
    block(above: if tight { 0.7em } else { 1.1em }, below: 1.1em, grid(columns: (1fr,) * count, gutter: 10pt, ..it.parts.map(picture)))
  } else if it.kind == "entry" {
    block(above: 1.3em, below: if is-clarified { 0.8em } else { 1.3em }, sticky: is-clarified, whole({
      block(sticky: true, below: 0.65em, {
        anchor(it.anchor)
        strong(inline(it.title))
        if it.tag.len() > 0 { [ ]; h(0.5em); text(size: 0.88em, fill: quiet, style: "italic", inline(it.tag)) }
      })
      pad(left: 1.2em, if it.margin.len() == 0 { body(it.blocks) } else {
        grid(columns: (1fr, if it.margin.first().width < 270 { 50mm } else { 62mm }), gutter: 8pt, body(it.blocks), it.margin.map(picture).join())
      })
    }))
  } else if it.kind == "aside" {
    let is-open = it.tone == "open"
    block(above: 0.8em, below: 0.9em, whole(block(
      width: 100%,
      inset: (x: 8pt, y: 6.5pt),
      fill: if not is-open { tint },
      stroke: if is-open { (paint: accent, thickness: 1pt, dash: "dashed") } else { (left: 2.5pt + accent) },
      {
        let title = anchor(it.anchor) + text(fill: accent, weight: "bold", inline(it.label))
        if not is-open and it.blocks.len() > 0 and it.blocks.first().kind == "paragraph" {
          par(title + h(0.6em) + inline(it.blocks.first().text))
          body(it.blocks.slice(1))
        } else {
          block(sticky: true, below: 0.6em, title)
          body(it.blocks)
        }
      },
    )))
  } else if it.kind == "abreast" {
    for pair in it.blocks.chunks(2) {
      block(breakable: false, spacing: 1.4em, grid(columns: (1fr, 1fr), gutter: 14pt, ..pair.map(one => body((one,)))))
    }
  } else if it.kind == "noted" {
    let notes = for note in it.notes {
      set text(size: 8.2pt)
      set par(leading: 0.45em, spacing: 0.5em)
      block(below: 0.9em, inset: (left: 5pt, y: 1pt), stroke: (left: (paint: accent, thickness: 1pt, dash: if note.tone == "open" { "dotted" })), {
        block(sticky: true, below: 0.5em, text(fill: accent, weight: "bold", inline(note.label)))
        body(note.blocks)
      })
    }
    pad(right: -margin-width, whole(grid(columns: (1fr, margin-width - 6mm), column-gutter: 6mm, body(it.blocks), notes)))
  } else if it.kind == "listing" {
    raw(it.text, block: true)
  } else if it.kind == "sheet" {
    page(margin: (x: 15mm, top: 14mm, bottom: 20mm), {
      show heading: set text(size: 24pt)
      show heading: it => block(below: 14pt, inset: (top: 9pt), stroke: (top: 4pt + accent), width: 100%, it.body)
      body((it.heading,))
      let sized(size, blocks: it.blocks) = {
        set text(size: size)
        set par(leading: 0.45em)
        set list(indent: 0em, spacing: 0.6em)
        set enum(spacing: 0.6em)
        body(blocks, tight: true)
      }
      // The largest type at which it fits, in two columns of about the same length.
      layout(room => {
        let height(size, blocks: it.blocks) = measure(sized(size, blocks: blocks), width: (room.width - 8mm) / 2).height
        let size = range(21, 11, step: -1).map(n => n * 0.5pt).find(size => height(size) < 1.75 * (room.height - 17mm))
        let tallest = room.height - 17mm
        // Columns that are parted between two blocks can be measured, so they may be fuller.
        let parted(size) = if height(size) < 2 * tallest {
          let (low, high) = (0, it.blocks.len())
          let half = height(size) / 2
          while high - low > 1 {
            let middle = calc.quo(low + high, 2)
            if height(size, blocks: it.blocks.slice(0, middle)) < half { low = middle } else { high = middle }
          }
          let ends = (high, high + 1, low, low - 1).filter(at => 0 < at and at < it.blocks.len() and it.blocks.at(at - 1).kind != "heading")
          ends.map(at => (it.blocks.slice(0, at), it.blocks.slice(at))).find(both => {
            both.all(own => height(size, blocks: own) < calc.min(tallest, half + 30mm))
          })
        }
        let fuller = range(42, if size == none { 23 } else { int(size / 0.25pt) - 1 }, step: -1).map(n => n * 0.25pt).find(size => parted(size) != none)
        if fuller != none {
          grid(columns: (1fr, 1fr), gutter: 8mm, ..parted(fuller).map(own => sized(fuller, blocks: own)))
        } else if size == none { columns(2, gutter: 8mm, sized(6pt)) } else {
          // The first column may end early, by a table that it cannot break and the heading of that.
          let spare = 30mm + calc.max(0pt, ..it.blocks.filter(one => one.kind == "grid").map(one => height(size, blocks: (one,))))
          block(height: calc.min(tallest, (height(size) + spare) / 2), columns(2, gutter: 8mm, sized(size)))
        }
      })
    })
  }
}

#let contents = {
  show outline.entry.where(level: 1): it => if many { block(above: 1.2em, strong(it)) } else { it }
  set outline.entry(fill: text(fill: luma(150), repeat([.], gap: 0.25em)))
  outline(title: none, indent: 1em)
}

#if book.has_cover [
  #if many { v(28%) }
  #block(inset: (top: 14pt), stroke: (top: 4pt + accent), width: 100%, below: 14pt,
    text(size: if many { 40pt } else { 30pt }, weight: "bold", breakable(book.title)))
  #block(below: 16pt, text(size: 15pt, fill: accent, style: "italic", book.subtitle))
  #if many {
    block(below: 24pt, text(size: 13pt, book.chapters.map(it => breakable(it.title)).join(linebreak())))
    body(book.preface)
    pagebreak()
    block(below: 14pt, text(size: 20pt, weight: "bold", [Contents]))
    layout(room => {
      let length = measure(contents, width: room.width).height / (room.height - 15mm)
      let height = if length < 1.5 { (length / 2 + 0.05) * (room.height - 15mm) } else { auto }
      if length > 1 { block(height: height, columns(2, gutter: 10mm, contents)) } else { contents }
    })
  } else if book.chapters.len() > 0 {
    body(book.preface)
    // The writer's own text is short, and its headings are in sight.
    if book.chapters.first().contents.len() > (if book.chapters.first().has_margin { 15 } else { 0 }) {
      block(fill: tint, inset: 10pt, width: 100%, above: 12pt, below: 14pt, { block(below: 0.8em, strong[Contents]); contents })
    }
  }
]

#for chapter in book.chapters {
  if not book.has_cover {
  } else if many {
    pagebreak(weak: true)
    [#heading(level: 1, breakable(chapter.title))#label(chapter.anchor)]
  } else if chapter.title != book.title {
    block(text(size: 20pt, weight: "bold", breakable(chapter.title)))
  }
  if chapter.has_margin {
    set enum(numbering: (..n) => text(fill: accent, weight: "bold", numbering("1.", n.pos().last())))
    set text(size: 10pt)
    set par(spacing: 1.15em)
    show heading.where(level: part): it => block(above: 16pt, below: 8pt, inset: (bottom: 4pt), stroke: (bottom: 0.7pt + accent),
      width: 100%, sticky: true, text(size: 14pt, fill: accent, it.body))
    block(above: 20pt, width: 100%, pad(right: margin-width, body(chapter.blocks)))
  } else { body(chapter.blocks) }
}
