"""Any text, and any `Math`, in the ASCII that pdflatex and a notebook's MathJax both read."""

import re
import unicodedata

from exactgames.exact.words import plain

# Each entry is a character, then the name of its command.
_GREEK = """
αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu νnu ξxi
πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi
ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
"""
_SIGNS = """
≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ∝propto ∈in ∉notin ⊂subset ⊆subseteq ⊃supset ∩cap ∪cup ∖setminus ∅emptyset
∧wedge ∨vee ∀forall ∃exists →to ←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ↦mapsto ⇒Rightarrow
⇔Leftrightarrow ⟨langle ⟩rangle ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor ‖Vert ∣mid ∑sum ∏prod ∫int √surd ∞infty ∇nabla
∂partial ℓell ×times ⋅cdot ·cdot ∘circ ∗ast ⊗otimes ⊕oplus ±pm …dots ⋯cdots ′prime ⪰succeq ⊥perp ⩽le ⩾ge
♠spadesuit ♡heartsuit ♢diamondsuit ♣clubsuit ⦃lbrace ⦄rbrace
"""
_LETTERS = r"""
\textbackslash ~textasciitilde ^textasciicircum <textless >textgreater |textbar "textquotedbl
'textquotesingle `textasciigrave ßss æae ÆAE œoe ŒOE øo ØO łl ŁL đdj ĐDJ ðdh ÐDH þth ÞTH ıi –textendash
—textemdash ‘textquoteleft ’textquoteright “textquotedblleft ”textquotedblright „quotedblbase «guillemotleft
»guillemotright ¿textquestiondown ¡textexclamdown §S £pounds €texteuro ¥textyen °textdegree •textbullet
÷textdiv ©textcopyright …dots
"""
_SYMBOLS = (
    {entry[0]: f"\\{entry[1:]} " for entry in f"{_GREEK} {_SIGNS}".split()}
    | {greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")}
    | {sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℚℝ𝔼", "NZQRE")}
    | {"−": "-", "⁄": "/"}
)
_IN_TEXT = (
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-,!?"}  # these would join a ligature, or the command before them
    | {entry[0]: f"\\{entry[1:]}{{}}" for entry in _LETTERS.split()}
)
_ACCENTS = {
    chr(0x300 + k): sign for k, sign in zip((*range(5), 6, 7, 8, 10, 11, 12, 35, 39, 40), "`'^~=u.\"rHvdck")
}
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
LONGEST_WORD = 24  # a longer one gets places to break, so that it stays in its column


def formula(source: str) -> str:
    """The TeX of a `Math`."""
    signs = (
        sign if sign.isascii() else _SYMBOLS.get(sign) or rf"\text{{{escaped(sign)}}}" for sign in source
    )
    return re.sub(" +", " ", "".join(signs)).strip()


def escaped(text: str) -> str:
    """Text that prints as itself. A letter that the standard fonts lack prints as its code point."""
    letters: list[str] = []
    unbroken = 0
    for letter in unicodedata.normalize("NFD", plain(text)):
        if letter in _ACCENTS and letters:
            letters[-1] = _accented(letters[-1], letter)
        elif letter == "\u0338" and letters and letters[-1][-1] != " ":  # a stroke, as in ≠
            letters[-1] = rf"\rlap{{/}}{letters[-1]}"
        else:
            if (unbroken := 0 if letter == " " else unbroken + 1) > LONGEST_WORD:
                letters.append(r"\allowbreak{}")
            letters.append(_letter(letter))
    # Braces matter only next to another sign, or at the start; elsewhere they would only clutter the source.
    written = re.sub(r"(?<=\w)\\textquotesingle\{\}(?=s\b)", "'", "".join(letters))
    return re.sub(r"(?<=[\w ])\{([-,!?*\[\]])\}(?=[\w ]|$)", r"\1", written)


def _accented(base: str, accent: str) -> str:
    if base.startswith(r"\ensuremath") and accent in "\u0303\u0304":
        return rf"\ensuremath{{\{'tilde' if _ACCENTS[accent] == '~' else 'bar'}{{{base}}}}}"
    return f"\\{_ACCENTS[accent]}{{{base}}}" if re.fullmatch("[A-Za-z]", base) else base + _code_point(accent)


def _letter(letter: str) -> str:
    if letter.isascii() or letter in _IN_TEXT:
        return _IN_TEXT.get(letter, letter)
    if letter in _SYMBOLS:
        return rf"\ensuremath{{{formula(letter)}}}"
    if (simpler := unicodedata.normalize("NFKD", letter)) == letter:
        return _code_point(letter)
    command = _SCRIPTS.get(unicodedata.decomposition(letter).split()[0])
    return f"\\{command}{{{escaped(simpler)}}}" if command else escaped(simpler)


def _code_point(letter: str) -> str:
    return rf"{{\scriptsize[U+{ord(letter):04X}]}}\allowbreak{{}}"
