#include "gui/shell/preferences_dialog.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QSpinBox>

#include "gui/remote/ssh_prompts.hpp"
#include "gui/widgets/controls.hpp"
#include "gui/widgets/jobs.hpp"
#include "gui/widgets/settings.hpp"
#include "gui/widgets/text.hpp"
#include "tilescope/storage/ssh.hpp"

namespace tilescope::gui {
namespace {

class PreferencesDialog : public QDialog {
  Q_DECLARE_TR_FUNCTIONS(PreferencesDialog)

 public:
  explicit PreferencesDialog(QWidget* parent) : QDialog(parent) {
    setObjectName("preferences");
    setWindowTitle(tr("Preferences"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    setLayout(column({make_tabs("preference-tabs", {{tr("SSH"), holding(ssh_form())}}), buttons}));
    layout()->setContentsMargins(14, 10, 14, 12);
    setMinimumWidth(560);
  }

 private:
  QCheckBox* check_box(const settings::Preference<bool>& preference, const QString& text,
                       const Callback& apply) {
    auto* box = make_check_box(preference.key, text, preference.get(), this, [] {});
    connect(box, &QCheckBox::toggled, this, [preference, apply](bool on) {
      preference.set(on);
      apply();
    });
    return box;
  }

  QSpinBox* spin_box(const settings::Preference<int>& preference, int least, int most,
                     const QString& suffix) {
    auto* box = new QSpinBox;
    box->setObjectName(preference.key);
    box->setRange(least, most);
    box->setSuffix(suffix);
    box->setValue(preference.get());
    connect(box, &QSpinBox::valueChanged, this, [preference](int value) {
      preference.set(value);
      apply_ssh_preferences();
    });
    return box;
  }

  QLayout* ssh_form() {
    QLineEdit* key = make_line_edit("ssh/key", tr("As your SSH configuration says"), 10'000);
    key->setText(settings::ssh_key.get());
    connect(key, &QLineEdit::textChanged, this, [](const QString& path) {
      settings::ssh_key.set(path);
      apply_ssh_preferences();
    });
    QPushButton* choose = make_button(tr("Choose…"), this, [this, key] {
      auto* dialog =
          new QFileDialog(this, tr("Choose a private key"), QDir::home().filePath(".ssh"));
      dialog->setAttribute(Qt::WA_DeleteOnClose);
      dialog->setFileMode(QFileDialog::ExistingFile);
      connect(dialog, &QFileDialog::fileSelected, key, &QLineEdit::setText);
      dialog->open();
    });
    QPushButton* clear = make_button(tr("Clear"), this, [this] { measure_cache(true); });
    clear->setObjectName("clear-cache");
    for (QPushButton* button : {choose, clear}) button->setAutoDefault(false);
    cache_use_->setObjectName("cache-use");
    measure_cache(false);
    auto* form = new QFormLayout;
    form->addRow(tr("&Key to try first"), holding(row({key, choose})));
    form->addRow({},
                 check_box(settings::ssh_agent, tr("Use the SSH &agent"), apply_ssh_preferences));
    form->addRow(tr("&Timeout"), spin_box(settings::ssh_timeout_s, 1, 600, tr(" s")));
    form->addRow(tr("Cache of &remote files"),
                 spin_box(settings::ssh_cache_mib, 0, 1'000'000, tr(" MiB")));
    form->addRow({}, holding(row({cache_use_, nullptr, clear})));
    form->addRow(make_paragraph(tr("These apply to reports that you open from now on. Passwords "
                                   "and passphrases are never stored."),
                                "muted"));
    return form;
  }

  void measure_cache(bool clear) {
    jobs_.run(
        measuring_,
        [clear](const Progress&) {
          if (clear) clear_remote_cache();
          return remote_cache_bytes();
        },
        [this](std::uint64_t bytes) {
          cache_use_->setText(tr("%1 in use").arg(bytes_text(static_cast<Bytes>(bytes))));
        });
  }

  QLabel* cache_use_ = make_label({}, "muted");
  JobRunner jobs_;
  JobSlot measuring_;
};

}  // namespace

QDialog* make_preferences_dialog(QWidget* parent) {
  return new PreferencesDialog(parent);
}

}  // namespace tilescope::gui
