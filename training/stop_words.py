"""Words too common to be terms of a dictionary. They are spelt as counted: lower case, with ss for ß."""

_GERMAN = """
aber alle allem allen aller alles als also am an andere anderem anderen anderer anderes auch auf aus ausser bei beim
bereits bin bis bisher bzw da dabei dadurch dafür daher damit dann daran darauf darf darin darüber das dass davon dazu
dem den denen denn der deren des dessen die dies diese diesem diesen dieser dieses doch dort durch dürfen ein eine einem
einen einer eines einige er es etwa etwas für gegen gegenüber gibt habe haben hat hatte hatten hier ich ihm ihn ihnen
ihr ihre ihrem ihren ihrer ihres im immer in innerhalb ins ist jede jedem jeden jeder jedes jedoch kann kein keine
keinen keiner können könnte man mehr mit muss müssen nach neben nicht nichts noch nun nur ob oder ohne schon sehr sei
sein seine seinem seinen seiner seines seit selbst sich sie sind so sofern solche solchen soll sollen sollte sondern
soweit sowie sowohl um und uns unser unsere unseren unserer unter viel viele vom von vor war waren was wegen weil welche
welchem welchen welcher welches wenn wer werden wie wieder will wir wird wo worden wurde wurden während würde zu zum zur
zwischen über
"""
_ENGLISH = """
about above after again against all also and any are because been before being below between both but can could did
does doing down during each few for from further had has have having her here hers him his how into its itself just may
might more most much must nor not now off once only other our ours out over own same shall she should some such than
that the their theirs them then there these they this those through too under until upon very was were what when where
which while who whom whose why will with within without would you your yours
"""
STOP_WORDS = {"de": frozenset(_GERMAN.split()), "en": frozenset(_ENGLISH.split())}
